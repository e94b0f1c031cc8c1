function d = dist_exponential(varargin)
    % DIST_EXPONENTIAL  Exponential distribution.
    %   D = emuq.dist_exponential(RATE) has mean 1 / RATE. RATE is 1 by default.
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('rate', 1);
    d = emuq.internal.distribution('exponential', defaults, varargin);
end
