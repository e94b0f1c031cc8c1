function functions = guided_moves(functions, guided)
    % GUIDED_MOVES  The user's functions. If GUIDED, each move's log weights follow its states.
    if guided
        [init, step] = deal(functions.init, functions.step);
        functions.init = @(varargin) side_by_side('init', init, varargin);
        functions.step = @(varargin) side_by_side('step', step, varargin);
    end
end

function x = side_by_side(name, move, given)
    [x, log_weight] = move(given{:});
    if ~isnumeric(x) || ~isnumeric(log_weight) || ~any(numel(log_weight) == [1, size(x, 1)])
        error('emuq:shape', '%s must return the states, and a log weight for each', name);
    end
    x = [double(x), log_weight(:) + zeros(size(x, 1), 1)];
end
