function panels = waves(study, given)
    % WAVES  Draws one picture of history matching, with the function of its name in +study.
    asked = struct('which', [], 'inputs', [], 'outputs', [], 'wave', [], 'zoom', false, ...
                   'cells', 20);
    asked = emuq.internal.options(asked, given);
    offered = {'volume', 'matches', 'outputs', 'cuts', 'validation', 'failures', 'pairs'};
    picture = emuq.internal.one_of('which', asked.which, offered);
    asked.inputs = emuq.internal.positions('inputs', asked.inputs, study.inputs, 10);
    asked.outputs = emuq.internal.positions('outputs', asked.outputs, study.outputs, 12);
    asked.zoom = emuq.internal.flag('zoom', asked.zoom);
    asked.rows = emuq.internal.waves.row_of(study, asked.wave);
    if isempty(asked.wave)
        asked.rows = 1:asked.rows;
    end
    clf();
    panels = feval(['emuq.internal.chart.study.' picture], study, asked);
end
