function bytes = joined(parts, inputs, outputs)
    % JOINED  One emulator of independent outputs, from the saved bytes of each, with these names.
    raw = cellfun(@(part) emuq_gateway('.raw', part), parts, 'UniformOutput', false);
    given = {vertcat(raw{:}), strjoin(inputs, char(10)), strjoin(outputs, char(10))};
    bytes = emuq.internal.made([{'independent_join_size'}, given], [{'independent_join'}, given]);
end
