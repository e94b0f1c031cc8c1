function d = dist_gamma(varargin)
    % DIST_GAMMA  Gamma distribution.
    %   D = emuq.dist_gamma(SHAPE, RATE) has mean SHAPE / RATE. RATE is 1 by default.
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('shape', [], 'rate', 1);
    d = emuq.internal.distribution('gamma', defaults, varargin);
end
