function d = dist_truncated_normal(varargin)
    % DIST_TRUNCATED_NORMAL  Normal distribution cut to an interval.
    %   D = emuq.dist_truncated_normal(MEAN, SD, LOWER, UPPER) is the normal with MEAN (0) and
    %   SD (1), cut to between LOWER (-Inf) and UPPER (Inf).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('mean', 0, 'sd', 1, 'lower', -Inf, 'upper', Inf);
    d = emuq.internal.distribution('truncated_normal', defaults, varargin);
end
