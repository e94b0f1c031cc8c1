function chosen = chain_choices(first, given)
    % CHAIN_CHOICES  Reads the options of ABC by Markov chains, after these FIRST ones.
    chosen = emuq.internal.run_options([first, {'n', 'chains', 'warmup', 'start', 'latents', ...
                                                'moves', 'ahead', 'budget', 'distance'}], given);
end
