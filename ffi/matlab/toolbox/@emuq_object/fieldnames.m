function names = fieldnames(object)
    % FIELDNAMES  The names of an object's fields.
    names = fieldnames(to_struct(object));
end
