function d = dist_discrete_uniform(varargin)
    % DIST_DISCRETE_UNIFORM  Equally likely integers.
    %   D = emuq.dist_discrete_uniform(LOWER, UPPER) takes each integer from LOWER to UPPER.
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('lower', [], 'upper', []);
    d = emuq.internal.distribution('discrete_uniform', defaults, varargin);
end
