function result = check_gradient(log_lik, gradient, at)
    % CHECK_GRADIENT  Compare a gradient with finite differences.
    %   R = emuq.check_gradient(LOG_LIK, GRADIENT, AT) checks at one point, which is a vector or a
    %   struct of named values. GRADIENT is a function, or true if it is LOG_LIK's second result.
    %   R has the fields agrees, error (the largest relative one), worst (that parameter's name) and
    %   table, which has the columns gradient and estimate.
    %
    %   Example:
    %     r = emuq.check_gradient(@(x) -sum(x.^4), @(x) -4 * x.^3, [0.5 2]);
    %
    %   See also emuq.nuts.
    if nargin < 3
        error('emuq:value', 'log_lik, gradient and at must be given');
    end
    emuq.internal.callable('log_lik', log_lik);
    names = emuq.internal.column_names('at', at, [], 'x', numel(at));
    at = emuq.internal.one_each('at', at, names, false);
    if ~all(isfinite(at))
        error('emuq:value', 'at must be finite');
    elseif isequal(gradient, true)
        [~, slopes] = log_lik(at);
    else
        slopes = feval(emuq.internal.callable('gradient', gradient), at);
    end
    slopes = emuq.internal.answers('the gradient', slopes, names, 1);
    constants = emuq.internal.constants();
    points = emuq_gateway('gradient_points', [], at, constants.GRADIENT_POINTS * numel(at));
    value = @(x) emuq.internal.answers('the result of log_lik', log_lik(x), {'its value'}, 1);
    [estimates, found] = emuq_gateway('gradient_check', [], at, slopes, ...
                                      cellfun(value, num2cell(points, 2)));
    figures = struct('agrees', found.agrees == 1, 'error', found.error, ...
                     'worst', names{found.worst});
    message = 'The gradient agrees with finite differences.';
    if ~found.agrees
        message = sprintf('The gradient is wrong: its relative error in %s is %.3g.', ...
                          figures.worst, found.error);
    end
    columns = struct('name', {names'}, 'gradient', slopes', 'estimate', estimates);
    result = emuq.internal.report(message, columns, figures);
end
