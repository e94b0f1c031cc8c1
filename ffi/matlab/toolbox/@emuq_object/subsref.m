function varargout = subsref(object, path)
    % SUBSREF  Reads an object's field.
    fields = to_struct(object);
    if ~strcmp(path(1).type, '.') || ~isfield(fields, path(1).subs)
        error('emuq:name', 'index this %s by a field: %s', fields.kind, ...
              strjoin(fieldnames(fields)', ', '));
    end
    if strcmp(path(end).type, '{}')
        % Braces may give a list, as in p.names{:}.
        cells = subsref(fields, path(1:end - 1));
        varargout = cells(path(end).subs{:});
    else
        varargout = {subsref(fields, path)};
    end
end
