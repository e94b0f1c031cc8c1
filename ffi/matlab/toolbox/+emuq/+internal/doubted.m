function result = doubted(fields, unsound)
    % DOUBTED  The object of these fields. If UNSOUND, its message is also a warning.
    result = emuq_object(fields);
    if unsound
        warning('emuq:unsound', '%s', fields.message);
    end
end
