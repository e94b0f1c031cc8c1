function fit = sample_below(varargin)
    % SAMPLE_BELOW  Sample the prior where a loss is small, and find that set's volume.
    %   FIT = emuq.sample_below(LOSS, PRIOR, CUT) draws from the prior where LOSS(THETA) <= CUT. The
    %   set may be tiny, or in several pieces. Inf rejects a point, and NaN is a counted failure.
    %   The options are those of emuq.smc without power, and:
    %     least_volume  Give up once nothing has been found in this share of the prior (1e-18).
    %
    %   FIT is as in emuq.smc, but has volume (a prior probability), volume_error, log_volume, cut
    %   and smallest_loss in place of the evidence and power. If no point reaches the cut, the
    %   ending is 'empty' and the volume 0.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(), 'b', emuq.dist_uniform());
    %     fit = emuq.sample_below(@(x) sum(x, 2), p, 0.01, 'vectorised', true);
    %
    %   See also emuq.smc, emuq.history_match.
    fit = emuq.internal.posterior.of_function('sample_below', 'loss', varargin);
end
