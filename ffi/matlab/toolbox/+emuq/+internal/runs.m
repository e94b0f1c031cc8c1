function runs = runs(x, y, inputs, outputs, apart)
    % RUNS  Simulator runs to train on, without those that failed.
    %   If APART, a run is kept for the outputs that it has.
    [x, known] = emuq.internal.points('x', x, inputs);
    if isempty(known)
        known = true(size(x, 1), 1);
    end
    y = emuq.internal.outputs_of(y, outputs, numel(known));
    whole = known & ~any(isnan(y), 2);
    kept = whole | (apart & known & ~all(isnan(y), 2));
    runs = struct('x', x(kept(known), :), 'y', y(kept, :), 'inputs', {inputs}, ...
                  'outputs', {outputs}, 'dropped', reshape(find(~whole), 1, []));
    if ~all(whole)
        scope = '';
        if any(kept ~= whole)
            scope = ' from the outputs that they lack';
        end
        warning('emuq:dropped', 'left out %d of %d runs%s, for NaN in x or y', nnz(~whole), ...
                numel(kept), scope);
    end
end
