function runs = training(x, y, chosen, apart)
    % TRAINING  The runs for a new emulator, with the names of their inputs and outputs.
    %   If APART, a run is kept for the outputs that it has.
    count = size(y, 2);
    if isvector(y)
        count = 1;
    end
    outputs = emuq.internal.column_names('outputs', y, chosen.outputs, 'y', count);
    y = emuq.internal.matrix('y', y, outputs);
    dim = size(x, 2);
    if isvector(x) && numel(x) == size(y, 1)
        dim = 1;
    end
    inputs = emuq.internal.column_names('inputs', x, chosen.inputs, 'x', dim);
    runs = emuq.internal.runs(x, y, inputs, outputs, nargin > 3 && apart);
    if isempty(runs.y)
        error('emuq:shape', 'x and y hold no runs to fit');
    end
end
