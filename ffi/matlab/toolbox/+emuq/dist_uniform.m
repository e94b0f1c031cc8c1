function d = dist_uniform(varargin)
    % DIST_UNIFORM  Uniform distribution.
    %   D = emuq.dist_uniform(LOWER, UPPER) is uniform between LOWER (0) and UPPER (1).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('lower', 0, 'upper', 1);
    d = emuq.internal.distribution('uniform', defaults, varargin);
end
