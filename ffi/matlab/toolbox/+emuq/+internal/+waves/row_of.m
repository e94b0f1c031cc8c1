function row = row_of(study, wave)
    % ROW_OF  The row of a study's tables that the option wave means; by default the last.
    waves = study.waves.wave;
    row = numel(waves);
    if row == 0
        error('emuq:state', 'the study has not finished a wave');
    elseif ~isempty(wave)
        row = find(waves == emuq.internal.number('wave', wave));
    end
    if isempty(row)
        error('emuq:value', 'wave must be a whole number from %d to %d', waves(1), waves(end));
    end
end
