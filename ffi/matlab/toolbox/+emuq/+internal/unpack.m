function fields = unpack(name, object, kinds)
    % UNPACK  The fields of an argument that must be an object of this kind, or of one of these.
    if isa(object, 'emuq_object')
        fields = to_struct(object);
        if any(strcmp(fields.kind, kinds))
            return
        end
        found = ['kind ' fields.kind];
    else
        found = ['class ' class(object)];
    end
    error('emuq:type', '%s must be an emuq %s, but is of %s', name, ...
          strjoin(cellstr(kinds), ' or '), found);
end
