function u = uncertainty(em, prior, varargin)
    % UNCERTAINTY  The distribution of a simulator's output when its inputs follow their priors.
    %   U = emuq.uncertainty(EM, PRIOR) estimates it from an emulator. Options:
    %     probs         The probabilities of the quantiles ([0.05 0.5 0.95]).
    %     thresholds    Where to give the CDF: a vector, or a column for each output. By default,
    %                   101 values that span the distribution.
    %     noise         true adds the noise of a run (false).
    %     level         The probability of each band (0.95).
    %     points        Points in each of eight samples of the prior (1024).
    %     realisations  Posterior realisations, which measure the emulator's uncertainty (400).
    %     seed          By default it comes from rand.
    %
    %   U.mean, U.variance, U.quantiles and U.cdf are each a struct of value, lower, upper,
    %   sampling_sd and emulator_sd, with a column for each output. The last two have a row for each
    %   of U.probs and U.thresholds. Only more simulator runs lower emulator_sd.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform());
    %     x = emuq.latin_hypercube(p, 8);
    %     u = emuq.uncertainty(emuq.emulate(x, exp(x)), p, 'points', 64);
    %
    %   See also emuq.plot, emuq.sobol_indices.
    narginchk(2, Inf);
    em = emuq.internal.unpack('em', em, 'emulator');
    priors = emuq.internal.emulator_prior(em, prior);
    chosen = struct('probs', [0.05 0.5 0.95], 'thresholds', [], 'noise', false, 'level', [], ...
                    'points', [], 'realisations', [], 'seed', []);
    chosen = emuq.internal.options(chosen, varargin);
    options = emuq.internal.core_options('uncertainty', chosen);
    options.of = emuq.internal.distribution_of(chosen.noise);
    u = struct('kind', 'uncertainty', 'outputs', {em.outputs}, 'level', options.level, ...
               'seed', options.seed, 'probs', emuq.internal.inner_probabilities(chosen.probs), ...
               'thresholds', thresholds(chosen.thresholds, em, priors));
    [~] = emuq_gateway('uncertainty_size', em.bytes, options, numel(u.probs), ...
                       size(u.thresholds, 1));
    [u.mean, u.variance, u.quantiles, u.cdf] = emuq_gateway('uncertainty', em.bytes, options, ...
                                                            priors, u.probs, u.thresholds');
    for name = {'mean', 'variance', 'quantiles', 'cdf'}
        u.(name{1}) = emuq.internal.by_output(u.(name{1}), numel(em.outputs));
    end
    u = emuq_object(u);
end

function values = thresholds(values, em, priors)
    count = numel(em.outputs);
    if isempty(values)
        [~] = emuq_gateway('uncertainty_thresholds_size', em.bytes);
        values = emuq_gateway('uncertainty_thresholds', em.bytes, priors, count, 101)';
    elseif isnumeric(values) && isvector(values)
        values = repmat(emuq.internal.vector('thresholds', values), 1, count);
    else
        values = emuq.internal.matrix('thresholds', values, em.outputs);
    end
end
