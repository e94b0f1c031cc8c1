function z = to_real(d, x)
    % TO_REAL  Map a distribution's support to the whole real line.
    %   Z = emuq.to_real(D, X) maps each element of X. For a prior, X has a column for each
    %   parameter.
    %
    %   See also emuq.from_real.
    z = emuq.internal.elementwise('dist_to_real', d, 'x', x);
end
