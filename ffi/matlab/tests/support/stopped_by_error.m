function part = stopped_by_error(call, f, calls)
    % STOPPED_BY_ERROR  What is left of CALL(F) if F raises an error after this many calls.
    global calls_left
    calls_left = calls;
    try
        call(@(x) fragile(f, x));
        failure.identifier = 'none';
    catch failure
    end
    same(failure.identifier, 'user:broken');
    part = emuq.unfinished();
    same(part.ending, 'running');
end

function y = fragile(f, x)
    global calls_left
    calls_left = calls_left - 1;
    if calls_left < 0
        error('user:broken', 'the model broke');
    end
    y = f(x);
end
