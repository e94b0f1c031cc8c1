function result = prediction(study, given)
    % PREDICTION  emuq.predict for a study.
    if isempty(given)
        error('emuq:value', 'newdata must be given');
    end
    chosen = emuq.internal.options(struct('each', false), given(2:end));
    [x, known] = emuq.internal.points('newdata', given{1}, study.inputs);
    whole = @(values) emuq.internal.spread(values, known);
    if emuq.internal.flag('each', chosen.each)
        result = whole(emuq_gateway('waves_scores', study.bytes, numel(study.outputs), x));
        return
    end
    [scores, nroy] = emuq_gateway('waves_screen', study.bytes, x);
    [matching, crashing] = emuq_gateway('waves_chances', study.bytes, x);
    result = struct('implausibility', whole(scores), 'nroy', whole(nroy) == 1, ...
                    'p_match', whole(matching), 'p_crash', whole(crashing));
end
