function [targets, x, known, bytes] = targets(em, newdata, chosen)
    % TARGETS  Observations paired with their emulators, and the points to score.
    %   Only exact Gaussian processes can be paired; with any other, TARGETS has no field block.
    [bytes, inputs, outputs] = emuq.internal.emulators(em);
    observed = emuq.internal.one_each('observed', chosen.observed, outputs, false);
    targets = struct('observed', num2cell(observed), ...
                     'observation_variance', variances('sd', chosen.sd, outputs), ...
                     'discrepancy_variance', variances('discrepancy', chosen.discrepancy, outputs));
    if all(strcmp(cellfun(@emuq.internal.form, bytes, 'UniformOutput', false), 'gp'))
        [targets.block] = bytes{:};
    end
    [x, known] = emuq.internal.points('newdata', newdata, inputs);
end

function values = variances(name, sd, outputs)
    sd = emuq.internal.one_each(name, sd, outputs, true);
    if ~all(sd >= 0 & isfinite(sd))
        error('emuq:value', '%s must be finite and at least 0', name);
    end
    values = num2cell(sd.^2);
end
