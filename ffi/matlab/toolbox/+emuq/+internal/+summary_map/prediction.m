function mapped = prediction(map, given)
    % PREDICTION  emuq.predict for a map of summaries.
    if ~isscalar(given)
        error('emuq:value', 'predict takes a map and summaries');
    end
    y = given{1};
    if isnumeric(y)
        y = emuq.internal.abc.summaries('summaries', y, numel(map.names));
    end
    mapped = emuq_gateway('summary_map_apply', map.bytes, numel(map.outputs), ...
                          emuq.internal.matrix('summaries', y, map.names));
end
