function z = run_normals(draw)
    % RUN_NORMALS  A standard normal for each run that a model is answering.
    %   Z = emuq.run_normals(DRAW), inside simulate, init or step, is a column with a value for each
    %   run or particle of that call. A model that needs several gives each its own DRAW: 0 (the
    %   default), 1 and so on. The values depend only on the seed, the run and DRAW, so they are the
    %   same in every language, for any batch size, and after emuq.resume. A vector, such as 0:2,
    %   gives a column for each.
    %
    %   See also emuq.run_uniforms, emuq.run_seeds.
    if nargin == 0
        draw = 0;
    end
    [runs, n] = emuq_gateway('.runs');
    if isscalar(draw)
        z = emuq_gateway('runs_normals', [], runs, draw, n);
    else
        z = emuq.internal.keyed_columns('runs_normals', runs, draw, n);
    end
end
