function d = dist_inverse_gamma(varargin)
    % DIST_INVERSE_GAMMA  Inverse gamma distribution.
    %   D = emuq.dist_inverse_gamma(SHAPE, SCALE) has a density proportional to
    %   x^(-SHAPE - 1) exp(-SCALE / x). SCALE is 1 by default.
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('shape', [], 'scale', 1);
    d = emuq.internal.distribution('inverse_gamma', defaults, varargin);
end
