function [x, log_slope] = from_real(d, z)
    % FROM_REAL  Map the real line to a distribution's support.
    %   [X, LOG_SLOPE] = emuq.from_real(D, Z) undoes emuq.to_real, and gives the log of the slope of
    %   each element of X in that of Z.
    %
    %   See also emuq.to_real.
    [x, log_slope] = emuq.internal.elementwise('dist_from_real', d, 'z', z);
end
