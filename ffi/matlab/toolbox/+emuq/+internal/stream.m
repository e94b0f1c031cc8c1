function values = stream(call, given)
    % STREAM  The first draws of a numbered stream.
    chosen = emuq.internal.options(struct('n', [], 'seed', [], 'stream', 0), given);
    [~, values] = emuq_gateway(call, [], emuq.internal.generator(chosen.seed, chosen.stream), ...
                               emuq.internal.count('n', chosen.n, 0));
end
