function d = dist_log_normal(varargin)
    % DIST_LOG_NORMAL  Distribution whose logarithm is normal.
    %   D = emuq.dist_log_normal(MEANLOG, SDLOG) has a logarithm with mean MEANLOG (0) and
    %   standard deviation SDLOG (1).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('meanlog', 0, 'sdlog', 1);
    d = emuq.internal.distribution('log_normal', defaults, varargin);
end
