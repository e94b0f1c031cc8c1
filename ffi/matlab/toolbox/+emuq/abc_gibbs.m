function fit = abc_gibbs(blocks, prior, varargin)
    % ABC_GIBBS  ABC-within-Gibbs, which updates blocks of parameters in turn.
    %   FIT = emuq.abc_gibbs(BLOCKS, PRIOR) takes a cell array from emuq.abc_block, which puts each
    %   parameter in one block. The options and fields are those of emuq.abc_mcmc, but tolerance and
    %   scale belong to the blocks, and distance is 'euclidean' or 'max'. FIT.blocks gives each
    %   block's tolerance and acceptance. To emuq.resume, block 2 has simulate2 and draw2.
    %
    %   The draws are close to the posterior only if each block's summaries are nearly sufficient,
    %   given the other parameters.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_normal(0, 1), 'b', emuq.dist_flat());
    %     noisy = @(x) x(:, 1) + randn(size(x, 1), 1);
    %     blocks = {emuq.abc_block('a', noisy, 1, 'tolerance', 0.5, 'update', 'prior'), ...
    %               emuq.abc_block('b', 'draw', noisy)};
    %     fit = emuq.abc_gibbs(blocks, p, 'n', 1000, 'start', [0 0], 'vectorised', true);
    %
    %   See also emuq.abc_block, emuq.abc_mcmc.
    if nargin < 2
        error('emuq:value', 'blocks and prior must be given');
    elseif isstruct(blocks)
        blocks = num2cell(blocks);
    end
    if ~iscell(blocks) || isempty(blocks) || ~all(cellfun(@(one) isfield(one, 'record'), blocks))
        error('emuq:type', 'blocks must be a cell array from emuq.abc_block');
    end
    blocks = [blocks{:}];
    chosen = emuq.internal.abc.chain_choices({}, varargin);
    job = emuq.internal.new_job(prior, chosen);
    [job.method, job.observed] = deal('gibbs', [blocks.observed]);
    job.compared = numel(job.observed);
    if job.compared == 0
        error('emuq:value', 'blocks must include one that simulates');
    end
    job.distance = emuq.internal.abc.distance(chosen.distance, '');
    [chosen.seed, chosen.distance] = deal(job.seed, emuq.internal.code('distance', job.distance));
    options = emuq.internal.core_options('abc_chains', chosen);
    [job, plan, membership] = planned(job, blocks, options.latents);
    fit = emuq.internal.abc.chains(job, chosen, {job.observed, [blocks.scale]}, plan, membership);
end

function [job, plan, membership] = planned(job, blocks, latents)
    names = job.prior.names;
    [plan, job.measures] = deal([blocks.record], [blocks.measures]);
    [membership, skip] = deal(zeros(size(names)), 0);
    for k = 1:numel(blocks)
        members = emuq.internal.positions('parameters', blocks(k).parameters, names, Inf);
        if any(membership(members)) || numel(unique(members)) < numel(members)
            error('emuq:name', 'blocks must hold each parameter only once');
        end
        count = numel(blocks(k).observed);
        [membership(members), job.members{k}] = deal(k, members);
        job.places{k} = [skip + (1:count), job.compared + (1:latents)];
        [plan(k).skip, plan(k).summaries] = deal(skip * (count > 0), count);
        skip = skip + count;
        for role = fieldnames(blocks(k).functions)'
            job.functions.(sprintf('%s%d', role{1}, k)) = blocks(k).functions.(role{1});
        end
    end
    if ~all(membership)
        error('emuq:name', 'blocks leave out %s', strjoin(names(~membership), ', '));
    end
end
