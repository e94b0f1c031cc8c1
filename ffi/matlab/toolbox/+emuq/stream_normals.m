function z = stream_normals(varargin)
    % STREAM_NORMALS  Standard normals from one of emuq's streams.
    %   Z = emuq.stream_normals(N, SEED, STREAM) is a column of the first N draws of stream number
    %   STREAM (0). Different pairs of SEED and STREAM are independent.
    %
    %   See also emuq.stream_uniforms, emuq.run_normals.
    z = emuq.internal.stream('rng_normals', varargin);
end
