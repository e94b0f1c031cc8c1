function [lines, columns] = state_space(fit)
    % STATE_SPACE  Lines about inference for a state-space model, and its table.
    titles = struct('smc2', 'SMC^2', 'pmmh', 'PMMH', 'particle_gibbs', 'Particle Gibbs', ...
                    'gibbs', 'Discrepancy by Gibbs', 'variational', 'Variational discrepancy');
    heading = sprintf('%s (%s): %d times', titles.(fit.method), fit.ending, numel(fit.times));
    if ~isempty(fit.names)
        heading = sprintf('%s, %d draws of %s', heading, size(fit.draws, 1), ...
                          emuq.internal.listed(fit.names));
    end
    lines = [{heading}; emuq.internal.describe.wrapped(fit.message)];
    if isfield(fit, 'lengthscale')
        columns = struct('name', {emuq.internal.stand_ins('d', numel(fit.noise))'}, ...
                         'noise', fit.noise, 'scale', fit.scale);
    elseif isempty(fit.names)
        columns = emuq.internal.describe.last_state(fit);
    elseif nargout > 1
        columns = emuq.internal.describe.drawn(fit);
    end
end
