function [s, job] = result(id, job)
    % RESULT  The fields of a study as far as it has got, and the job to carry on with.
    info = emuq_gateway('sensitivity_describe', id);
    s = struct('kind', 'sensitivity', 'method', job.method, 'factors', {job.factors}, ...
               'outputs', {job.outputs}, 'level', job.level, 'seed', job.seed, ...
               'simulations', info.planned, 'planned', info.planned, 'ending', 'complete');
    if ~emuq_gateway('.pending', id)
        s = with_findings(s, id, info);
        return
    end
    runs = emuq_gateway('.runs');
    s.simulations = runs.before;
    s.ending = 'running';
    % Results come from whole batches, and need two rows.
    if info.simulations >= 2 * info.planned / job.rows
        s = with_findings(s, id, info);
    end
end

function s = with_findings(s, id, info)
    known.sobol = struct('first', 'first_order', 'total', 'total');
    known.morris = struct('mu', 'morris_mean', 'mu_star', 'morris_size', 'sigma', 'morris_sd');
    known.main_effects = struct('effect', 'main_effect');
    statistics = known.(s.method);
    shape = [info.factors, info.outputs];
    if strcmp(s.method, 'main_effects')
        shape = [info.points, shape];
        s.grid = emuq_gateway('sensitivity_grid', id, info.points, info.dim)';
    end
    for name = fieldnames(statistics)'
        code = emuq.internal.code('statistic', statistics.(name{1}));
        found = emuq_gateway('sensitivity_results', id, code, info.results, info.outputs);
        found = structfun(@(values) reshape(values, shape), emuq.internal.by_output(found, 1), ...
                          'UniformOutput', false);
        s.(name{1}) = found.value;
        s.intervals.(name{1}) = found;
    end
    each = emuq_gateway('sensitivity_summary', id, info.outputs);
    s.mean = [each.mean];
    s.variance = [each.variance];
    names = [{''}, s.factors];
    s.best = names(max([each.best], 0) + 1);
    s.clear = [each.clear] == 1;
end
