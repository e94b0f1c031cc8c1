function [job, chosen] = prepared(y, functions, prior, chosen)
    % PREPARED  The job of inferring a model from Y. PRIOR is empty if it has no parameters.
    job = emuq.internal.series(y, chosen);
    job.functions = emuq.internal.with_functions(functions, chosen, ...
                                                 {'log_step', 'log_init', 'conditional', ...
                                                  'observe'});
    [job.prior, job.names, job.seed] = deal(prior, cell(1, 0), emuq.internal.seed(chosen.seed));
    job.vectorised = emuq.internal.flag('vectorised', chosen.vectorised);
    job.progress = emuq.internal.flag('progress', chosen.progress);
    job.quasi = isfield(chosen, 'quasi') && chosen.quasi;
    job.guided = isfield(chosen, 'guided') && chosen.guided;
    theta = {};
    if isobject(prior) || ~isempty(prior)
        job.names = getfield(emuq.internal.unpack('prior', prior, 'prior'), 'names');
        theta = {repmat(typical(prior, chosen), 1 + 2 * job.vectorised, 1)};
    end
    % The core must know the state's width before it asks for one.
    [~, guard] = emuq.internal.keyed(3, 0, 3);
    functions = emuq.internal.guided_moves(functions, job.guided);
    x = functions.init(3, theta{:});
    job.states = 1;
    if size(x, 1) == 3
        job.states = max(size(x, 2) - job.guided, 1);
    end
    [chosen.times, chosen.states, chosen.seed] = deal(numel(job.times), job.states, job.seed);
end

function theta = typical(prior, chosen)
    if isfield(chosen, 'start') && ~isempty(chosen.start)
        theta = emuq.internal.starts(chosen.start, prior.names, 1);
        return
    end
    theta = cellfun(@central, struct2cell(prior.distributions))';
end

function value = central(d)
    if strcmp(d.family, 'flat')
        value = emuq.from_real(d, 0);
    else
        value = emuq.internal.shown_quantiles(d, 0.5);
    end
end
