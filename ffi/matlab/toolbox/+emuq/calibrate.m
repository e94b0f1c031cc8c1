function fit = calibrate(em, varargin)
    % CALIBRATE  A posterior of a simulator's inputs, through an emulator or a study in waves.
    %   FIT = emuq.calibrate(EM, PRIOR, OBSERVED, SD, DISCREPANCY) has the emulator's own variance
    %   in the likelihood. OBSERVED has a value for each output, or NaN for none. SD is that of its
    %   error, and DISCREPANCY (0) the sd of the simulator's difference from reality. OBSERVED may
    %   instead be a struct of emuq.target for some outputs, which hold their own errors.
    %
    %   FIT = emuq.calibrate(STUDY) takes the prior and targets of emuq.history_match by default.
    %
    %   'sampler' is 'smc' (the default), 'nuts', 'nested_sampling' or 'markov_chains', and takes
    %   its own options. FIT is that sampler's result. FIT.predictions, like predict(FIT), has a row
    %   for each output: the mean, sd, lower, median and upper of a new run; emulator_sd and
    %   emulator_share; tail, the chance of an observation as far out; remote, the share of draws
    %   well outside the runs; and a verdict and message, which are a warning if warning is true.
    %
    %   Example:
    %     em = emuq.emulate(0:0.1:1, exp(0:0.1:1));
    %     fit = emuq.calibrate(em, emuq.prior('a', emuq.dist_uniform()), 2, 0.1);
    %
    %   See also emuq.smc, emuq.nuts, emuq.history_match.
    em = emuq.internal.unpack('em', em, {'emulator', 'waves'});
    [method, chosen] = read_options(varargin);
    if strcmp(em.kind, 'waves')
        targets = em.job.targets;
        if isempty(chosen.prior)
            chosen.prior = em.prior;
        end
    elseif isempty(chosen.observed)
        error('emuq:value', 'observed must be given');
    else
        targets = cell2struct(repmat({emuq.target()}, size(em.outputs)), em.outputs, 2);
    end
    targets = emuq.internal.changed_targets('observed', targets, observations(chosen, em.outputs));
    [~, names] = emuq.internal.emulator_prior(em, chosen.prior);
    job = emuq.internal.new_job(emuq.internal.like_prior(chosen.prior, names), chosen);
    job.source = struct('bytes', em.bytes, 'outputs', {em.outputs}, ...
                        'goals', emuq.internal.goals(targets));
    job.gradient = strcmp(method, 'nuts');
    fit = emuq.internal.posterior.start(method, job, chosen);
end

function [method, chosen] = read_options(given)
    samplers = {'smc', 'nuts', 'nested_sampling', 'markov_chains'};
    at = find(strcmpi(given(1:end - 1), 'sampler'), 1, 'last');
    method = emuq.internal.one_of('sampler', [given{at + 1}], samplers);
    own = struct('prior', [], 'observed', [], 'sd', [], 'discrepancy', [], 'sampler', []);
    chosen = emuq.internal.merged(own, emuq.internal.posterior.defaults(method));
    chosen = rmfield(chosen, intersect(fieldnames(chosen), {'gradient', 'vectorised'}));
    chosen = emuq.internal.options(chosen, given);
    chosen.vectorised = true;
end

function targets = observations(chosen, outputs)
    targets = chosen.observed;
    if isempty(targets)
        targets = struct();
    end
    if isstruct(targets) && isscalar(targets) && all(structfun(@isobject, targets))
        if ~isempty(chosen.sd) || ~isempty(chosen.discrepancy)
            error('emuq:value', 'sd and discrepancy have no use unless observed is numbers');
        end
        return
    elseif isempty(chosen.discrepancy)
        chosen.discrepancy = 0;
    end
    observed = emuq.internal.one_each('observed', chosen.observed, outputs, false);
    sd = emuq.internal.one_each('sd', chosen.sd, outputs, true);
    discrepancy = emuq.internal.one_each('discrepancy', chosen.discrepancy, outputs, true);
    targets = cell2struct(repmat({emuq.target()}, size(outputs)), outputs, 2);
    for k = find(~isnan(observed))
        targets.(outputs{k}) = emuq.target(observed(k), sd(k), discrepancy(k));
    end
end
