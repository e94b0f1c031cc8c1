function d = dist_normal(varargin)
    % DIST_NORMAL  Normal distribution.
    %   D = emuq.dist_normal(MEAN, SD) has mean MEAN (0) and standard deviation SD (1).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('mean', 0, 'sd', 1);
    d = emuq.internal.distribution('normal', defaults, varargin);
end
