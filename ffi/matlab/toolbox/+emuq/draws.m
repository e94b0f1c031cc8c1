function [values, detail] = draws(object, varargin)
    % DRAWS  Equally weighted draws, a row for each.
    %   [X, NAMES] = draws(FIT) gives the draws of ABC or of any sampler, and the columns' names.
    %   Markov chains follow one another. For a smoother they are its paths, and their times.
    %
    %   [X, NAMES] = draws(STUDY) gives the study's own sample of the prior within what history
    %   matching has left, and draws(STUDY, N) a fresh one. Neither is of independent draws.
    %
    %   [X, NAMES] = draws(D, N) makes N (1) draws from a distribution or a prior.
    %
    %   [Y, JITTER] = draws(EM, NEWDATA, N) makes N (1) joint draws of an emulator's function, with
    %   a column for each point. Several outputs make it draw-by-point-by-output. For the form
    %   'gp', JITTER is the variance that was added at each point to make the covariance invertible.
    %
    %   FIELDS = draws(E, N) makes N (1) Gaussian fields from an expansion.
    %
    %   Those with N take 'seed', which by default comes from rand.
    kinds = {'distribution', 'prior', 'emulator', 'rejection', 'expansion', 'posterior', ...
             'waves', 'abc', 'state_space', 'states'};
    object = emuq.internal.unpack('object', object, kinds);
    switch object.kind
        case {'rejection', 'posterior', 'abc', 'state_space'}
            if nargin > 1
                error('emuq:name', 'the draws of a result take no other argument');
            end
            values = object.draws;
            detail = object.names;
        case 'states'
            if ~isfield(object, 'paths') || nargin > 1
                error('emuq:type', 'object must be a smoother, and takes no other argument');
            end
            [values, detail] = deal(object.paths, object.times);
        case 'waves'
            values = from_study(object, varargin);
            detail = object.inputs;
        case 'emulator'
            [values, detail] = from_emulator(object, varargin);
        case 'expansion'
            values = from_expansion(object, varargin);
        otherwise
            [values, detail] = from_prior(object, varargin);
    end
end

function [values, jitter] = from_emulator(em, given)
    chosen = emuq.internal.options(struct('newdata', [], 'n', 1, 'seed', []), given);
    if isnumeric(chosen.newdata) && isequal(chosen.newdata, [])
        error('emuq:value', 'newdata must be given');
    end
    n = emuq.internal.count('n', chosen.n, 0);
    stream = emuq.internal.generator(chosen.seed, 0);
    jitter = [];
    asked = emuq.internal.quantity.asked(em, chosen.newdata, true);
    if ~isempty(asked)
        [~, values] = emuq_gateway('informed_draw', em.bytes, stream, asked{:}, n);
        return
    end
    [x, known] = emuq.internal.points('newdata', chosen.newdata, em.inputs);
    count = numel(em.outputs);
    values = zeros(n, count * size(x, 1));
    if ~isempty(values)
        [~] = emuq_gateway('emulator_joint_size', em.bytes, size(x, 1));
        if strcmp(em.form, 'gp')
            [~, values, jitter] = emuq_gateway('gp_draw', em.bytes, stream, x, n);
        else
            [~, values] = emuq_gateway('emulator_draw', em.bytes, stream, count, x, n);
        end
    end
    values = emuq.internal.spread(reshape(values, n * count, size(x, 1))', known);
    values = permute(reshape(values, size(values, 1), n, count), [2 1 3]);
end

function values = from_study(study, given)
    chosen = emuq.internal.named_options({'n', 'seed'}, given);
    info = emuq_gateway('waves_describe', study.bytes);
    if isempty(chosen.n)
        values = emuq.internal.kept_draws(study.bytes, info.dim, info.draws);
    else
        values = emuq_gateway('waves_sample', study.bytes, emuq.internal.seed(chosen.seed), ...
                              info.dim, emuq.internal.count('n', chosen.n, 0));
    end
end

function fields = from_expansion(e, given)
    chosen = emuq.internal.options(struct('n', 1, 'seed', []), given);
    n = emuq.internal.count('n', chosen.n, 0);
    normals = emuq.stream_normals(n * e.modes, 'seed', chosen.seed);
    fields = emuq.to_fields(emuq_object(e), reshape(normals, e.modes, n)');
end

function [values, names] = from_prior(d, given)
    chosen = emuq.internal.options(struct('n', 1, 'seed', []), given);
    n = emuq.internal.count('n', chosen.n, 0);
    seed = emuq.internal.seed(chosen.seed);
    names = {'x1'};
    if strcmp(d.kind, 'prior')
        names = d.names;
    end
    if emuq.internal.is_fitted(d)
        [~] = emuq_gateway('prior_size', [], numel(names));
        stream = emuq.internal.generator(seed, 0);
        [~, values] = emuq_gateway('prior_sample', [], d.records, stream, n);
        return
    end
    values = zeros(n, numel(names));
    for j = 1:numel(names)
        stream = emuq.internal.generator(seed, j - 1);
        [~, values(:, j)] = emuq_gateway('dist_sample', [], d.records(j), stream, n);
    end
end
