function varargout = subsref(object, path)
    % SUBSREF  Reads an object's field.
    fields = to_struct(object);
    if ~strcmp(path(1).type, '.') || ~isfield(fields, path(1).subs)
        error('emuq:name', 'index this %s by a field: %s', fields.kind, ...
              strjoin(fieldnames(fields)', ', '));
    end
    varargout = cell(1, max(nargout, 1));
    [varargout{:}] = subsref(fields, path);
end
