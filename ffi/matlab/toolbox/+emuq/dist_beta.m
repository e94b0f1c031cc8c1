function d = dist_beta(varargin)
    % DIST_BETA  Beta distribution.
    %   D = emuq.dist_beta(SHAPE1, SHAPE2) has mean SHAPE1 / (SHAPE1 + SHAPE2).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('shape1', [], 'shape2', []);
    d = emuq.internal.distribution('beta', defaults, varargin);
end
