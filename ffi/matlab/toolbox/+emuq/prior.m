function p = prior(varargin)
    % PRIOR  Named, independent distributions.
    %   P = emuq.prior(NAME, DIST, ...) has a parameter for each pair, in that order. A struct of
    %   distributions does the same. P.names lists the parameters, and P.distributions.NAME is one.
    %   A prior, such as one from emuq.fit_prior, may stand in place of a pair, and gives all of its
    %   parameters.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(0, 1), 'b', emuq.dist_normal(0, 'sd', 2));
    %     x = draws(p, 5);
    %
    %   See also emuq.draws, emuq.log_density, emuq.latin_hypercube, emuq.abc_rejection.
    if nargin == 1 && isstruct(varargin{1}) && isscalar(varargin{1})
        varargin = reshape([fieldnames(varargin{1}), struct2cell(varargin{1})]', 1, []);
    end
    varargin = as_pairs(varargin);
    if isempty(varargin) || mod(numel(varargin), 2) ~= 0
        error('emuq:shape', 'a prior takes pairs of a name and a distribution');
    end
    names = cellfun(@(name) emuq.internal.text('a parameter''s name', name), varargin(1:2:end), ...
                    'UniformOutput', false);
    names = emuq.internal.names('the parameters'' names', names, numel(names));
    p = struct('kind', 'prior', 'names', {names}, 'distributions', struct(), 'records', []);
    for k = 1:numel(names)
        emuq.internal.unpack(names{k}, varargin{2 * k}, 'distribution');
        p.distributions.(names{k}) = varargin{2 * k};
    end
    p.records = emuq.internal.prior_records(p.distributions, names);
    p = emuq_object(p);
end

function pairs = as_pairs(given)
    pairs = {};
    for k = 1:numel(given)
        part = given(k);
        if mod(numel(pairs), 2) == 0 && isa(part{1}, 'emuq_object') && strcmp(part{1}.kind, 'prior')
            part = [part{1}.names; struct2cell(part{1}.distributions)'];
        end
        pairs = [pairs, part(:)']; %#ok<AGROW>
    end
end
