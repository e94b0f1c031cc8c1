function d = dist_log_uniform(varargin)
    % DIST_LOG_UNIFORM  Distribution whose logarithm is uniform.
    %   D = emuq.dist_log_uniform(LOWER, UPPER) lies between LOWER and UPPER, both above 0.
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('lower', [], 'upper', []);
    d = emuq.internal.distribution('log_uniform', defaults, varargin);
end
