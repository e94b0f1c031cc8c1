function rng = generator(seed, stream)
    % GENERATOR  One of emuq's streams, for a seed as the user gave it.
    rng = emuq_gateway('rng_init', [], emuq.internal.seed(seed), stream, []);
end
