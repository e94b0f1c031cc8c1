function runs = one_output(runs)
    % ONE_OUTPUT  Refuses runs of several outputs.
    if numel(runs.outputs) > 1
        error('emuq:shape', 'y has %d columns, but this takes one output', numel(runs.outputs));
    end
end
