function result = warned(kind, call)
    % WARNED  The result of a call that must give the warning emuq:KIND.
    lastwarn('');
    result = [];
    evalc('result = call();');
    [~, identifier] = lastwarn();
    assert(strcmp(identifier, ['emuq:' kind]), '%s gave no warning', func2str(call));
end
