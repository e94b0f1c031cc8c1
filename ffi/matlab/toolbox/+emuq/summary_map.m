function map = summary_map(summaries, varargin)
    % SUMMARY_MAP  Scale, whiten or learn summaries from pilot runs.
    %   MAP = emuq.summary_map(SUMMARIES) takes a row for each run, and leaves out those that
    %   failed. predict(MAP, SUMMARIES) maps any others; map the observed ones too. Options:
    %     parameters  The runs' parameters, a row each.
    %     scaling     'robust' divides each summary by its spread, and is the default without
    %                 parameters. 'mahalanobis' whitens them. 'learned' replaces them by a linear
    %                 prediction of each parameter, and is the default with parameters.
    %
    %   MAP has the fields scaling, centre and scale (of each summary), explained (the share of each
    %   parameter's variance, if learned), passed and message. If the summaries are of no use, the
    %   message is a warning.
    %
    %   Example:
    %     theta = randn(1000, 1);
    %     map = emuq.summary_map(theta + randn(1000, 5), 'parameters', theta);
    %     learned = predict(map, [1 0 2 1 1]);
    %
    %   See also emuq.abc_table, emuq.sample_distance.
    chosen = emuq.internal.named_options({'parameters', 'scaling'}, varargin);
    [y, names] = emuq.internal.named_columns('summaries', summaries, [], 's');
    [x, outputs, scalings] = deal(zeros(size(y, 1), 0), names, {'robust', 'mahalanobis'});
    if ~isempty(chosen.parameters) || isequal(chosen.scaling, 'learned')
        [x, parameters] = emuq.internal.named_columns('parameters', chosen.parameters, [], 'x');
        if size(x, 1) ~= size(y, 1)
            error('emuq:shape', 'parameters has %d rows, but needs %d', size(x, 1), size(y, 1));
        end
        scalings = [{'learned'}, scalings];
    end
    scaling = emuq.internal.one_of('scaling', chosen.scaling, scalings);
    code = emuq.internal.code('map', scaling);
    bytes = emuq.internal.made({'summary_map_size', code, size(x, 2), size(y, 2), size(y, 1)}, ...
                               {'summary_map_fit', code, x, y});
    learned = strcmp(scaling, 'learned');
    if learned
        outputs = parameters;
    end
    [centre, scale, explained, found] = emuq_gateway('summary_map_read', bytes, numel(names), ...
                                                     learned * numel(outputs));
    map = emuq.internal.abc.check(found, outputs, ...
                                  struct('name', {names'}, 'centre', centre, 'scale', scale));
    own = struct('kind', 'summary_map', 'scaling', scaling, 'names', {names}, ...
                 'outputs', {outputs}, 'centre', centre', 'scale', scale', ...
                 'explained', explained', 'bytes', bytes);
    map = emuq.internal.doubted(emuq.internal.merged(map, own), ~map.passed);
end
