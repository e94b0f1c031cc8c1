function refuses(kind, argument, call)
    % REFUSES  Asserts that a call raises emuq:KIND, with a message that names the argument.
    try
        call();
    catch failure
        named = ~isempty(regexp(failure.message, ['\<' argument '\>'], 'once'));
        assert(strcmp(failure.identifier, ['emuq:' kind]) && named, '%s raised %s: %s', ...
               func2str(call), failure.identifier, failure.message);
        return
    end
    error('%s was accepted', func2str(call));
end
