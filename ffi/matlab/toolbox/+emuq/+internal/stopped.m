function [fit, functions] = stopped(fit, functions)
    % STOPPED  Keeps the run that was stopped last, and its functions. With no argument, gives them.
    persistent last
    if nargin > 0
        % Fixing a simulator often involves `clear all`, which must not lose the work.
        mlock();
        last = {fit, functions};
    elseif isempty(last)
        [fit, functions] = deal([]);
    else
        [fit, functions] = last{:};
    end
end
