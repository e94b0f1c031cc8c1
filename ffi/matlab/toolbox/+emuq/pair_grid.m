function result = pair_grid(study, first, second, varargin)
    % PAIR_GRID  What history matching has left, seen along two inputs.
    %   G = emuq.pair_grid(STUDY, FIRST, SECOND) takes the inputs by name or position. G.x and G.y
    %   are the edges of cells of equal prior probability. G.least is the least implausibility that
    %   was found in each, and G.depth the share of it that is left. As with meshgrid, they have a
    %   column for each cell of FIRST and a row for each of SECOND. Options:
    %     cells  How many a side (20).
    %     zoom   true covers only what is left (false).
    %
    %   See also emuq.history_match, emuq.plot.
    if nargin < 3
        error('emuq:value', 'study, first and second must be given');
    end
    study = emuq.internal.unpack('study', study, 'waves');
    chosen = emuq.internal.options(struct('cells', 20, 'zoom', false), varargin);
    cells = emuq.internal.count('cells', chosen.cells, 1);
    [edges, least, depth] = emuq_gateway('waves_pair_grid', study.bytes, ...
                                         emuq.internal.position('first', first, study.inputs), ...
                                         emuq.internal.position('second', second, study.inputs), ...
                                         emuq.internal.flag('zoom', chosen.zoom), cells, ...
                                         2 * (cells + 1));
    result = struct('x', edges(1:cells + 1), 'y', edges(cells + 2:end), 'least', least, ...
                    'depth', depth);
end
