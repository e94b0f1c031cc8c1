function fields = to_struct(object)
    % TO_STRUCT  An object's fields, as a plain struct.
    if numel(object) ~= 1
        error('emuq:type', 'put several emuq objects in a cell array, as in {a, b}');
    end
    fields = object.fields;
end
