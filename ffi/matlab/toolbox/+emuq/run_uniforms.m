function u = run_uniforms(draw)
    % RUN_UNIFORMS  A uniform for each run that a model is answering.
    %   U = emuq.run_uniforms(DRAW) is as emuq.run_normals, for values strictly inside (0, 1). They
    %   are independent of the normals.
    %
    %   See also emuq.run_normals, emuq.run_seeds.
    if nargin == 0
        draw = 0;
    end
    [runs, n] = emuq_gateway('.runs');
    if isscalar(draw)
        u = emuq_gateway('runs_uniforms', [], runs, draw, n);
    else
        u = emuq.internal.keyed_columns('runs_uniforms', runs, draw, n);
    end
end
