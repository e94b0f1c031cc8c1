function seeds = run_seeds()
    % RUN_SEEDS  A seed for each run that a model is answering.
    %   SEEDS = emuq.run_seeds, inside simulate, init or step, is for a simulator's own generator.
    %   Seeds are from 1 to 2^31 - 1, and do not repeat in a study's first 2^31 - 1 runs.
    %
    %   See also emuq.run_normals, emuq.run_uniforms.
    [runs, n] = emuq_gateway('.runs');
    seeds = emuq_gateway('runs_seeds', [], runs, n);
end
