function object = subsasgn(object, ~, ~)
    % SUBSASGN  Refused, because the fields describe a result and could not change it.
    error('emuq:state', 'an emuq object cannot be changed; keep several in a cell array');
end
