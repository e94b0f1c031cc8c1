function u = stream_uniforms(varargin)
    % STREAM_UNIFORMS  Uniforms from one of emuq's streams.
    %   U = emuq.stream_uniforms(N, SEED, STREAM) is as emuq.stream_normals, for values strictly
    %   inside (0, 1).
    %
    %   See also emuq.stream_normals, emuq.run_uniforms.
    u = emuq.internal.stream('rng_uniforms', varargin);
end
