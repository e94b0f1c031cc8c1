function d = dist_flat(varargin)
    % DIST_FLAT  An improper flat prior.
    %   D = emuq.dist_flat(LOWER, UPPER) is flat between LOWER (-Inf) and UPPER (Inf), of which at
    %   least one is infinite. Only Markov chains without tempering take it. It has no draws,
    %   quantiles or evidence.
    %
    %   See also emuq.prior, emuq.nuts.
    d = emuq.internal.distribution('flat', struct('lower', -Inf, 'upper', Inf), varargin);
end
